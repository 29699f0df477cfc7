"""The classes of a node."""

NON_PATHOLOGIC = "non-pathologic"
PATHOLOGIC = "pathologic"
ECS = "ecs"
NODE_CLASSES = (NON_PATHOLOGIC, PATHOLOGIC, ECS)
