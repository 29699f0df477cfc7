"""The classifier written the plain way, as a reference."""

import numpy as np


def z_scores(values):
    return (values - values.mean(axis=0)) / values.std(axis=0)


def plain_weights(z, y):
    residuals = np.vstack([z[side] - z[side].mean(axis=0) for side in (y, ~y)])
    covariance = residuals.T @ residuals / (len(y) - 2) + 1e-6 * np.eye(z.shape[1])
    return np.linalg.solve(covariance, z[y].mean(axis=0) - z[~y].mean(axis=0))


def plain_scores(train, y, test):
    return (test - (train[y].mean(axis=0) + train[~y].mean(axis=0)) / 2) @ plain_weights(train, y)


def plain_fitness(z, y, columns):
    chosen = z[:, sorted(set(columns))]
    predicted = plain_scores(chosen, y, chosen) > 0
    return (predicted[y].mean() + (~predicted[~y]).mean()) / 2
