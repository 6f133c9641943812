"""A linear network with the manners of PyTorch. leaklint has no table for it, and goes by use."""

import numpy as np


class Output(np.ndarray):
    """It remembers where it came from, so that a loss can be taken back."""

    network = inputs = None


class Network:
    def __init__(self, width):
        self.weights, self.gradient = np.zeros(width), np.zeros(width)

    def __call__(self, inputs):
        output = self.forward(inputs).view(Output)
        output.network, output.inputs = self, inputs
        return output

    def forward(self, inputs):
        return 1 / (1 + np.exp(-np.clip(inputs @ self.weights, -30, 30)))

    def parameters(self):
        return self

    def train(self):
        pass

    eval = train

    def state_dict(self):
        return {"weights": self.weights.copy()}

    def load_state_dict(self, state):
        self.weights = state["weights"].copy()


class Loss:
    def __init__(self, output, labels):
        self._output, self._errors = output, np.asarray(output) - labels

    def item(self):
        return float((self._errors**2).mean())

    def backward(self):
        self._output.network.gradient = self._errors @ self._output.inputs / len(self._errors)


class Descent:
    def __init__(self, network, rate):
        self.network, self.rate = network, rate

    def step(self):
        self.network.weights = self.network.weights - self.rate * self.network.gradient


class Plateau:
    def __init__(self, descent):
        self._descent, self._best = descent, -np.inf

    def step(self, score):
        self._descent.rate *= 1 if score > self._best else 0.8
        self._best = max(self._best, score)


def squared_loss(output, labels):
    return Loss(output, labels)
