"""From files to images and node masks on one grid."""
