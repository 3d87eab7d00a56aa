"""The optimisers. Muon learns more from each picture than Adam, and pictures are dear on a CPU."""

import torch


class Muon(torch.optim.Optimizer):
    """PyTorch's own takes no convolutions, and needs a processor that is quick at bfloat16."""

    def __init__(self, weights):
        super().__init__(weights, {"lr": 0.014})

    @torch.no_grad()
    def step(self):
        (group,) = self.param_groups
        for weight in group["params"]:
            mean = self.state[weight].setdefault("mean", torch.zeros_like(weight))
            change = weight.grad.lerp(mean.lerp_(weight.grad, 0.07), 0.93)
            weight.mul_(1 - 0.04 * group["lr"])
            weight.sub_(_orthogonal(change.flatten(1)).view(weight.shape), alpha=group["lr"])


def _orthogonal(matrix):
    """Nearly so, by Newton-Schulz steps with Keller Jordan's coefficients."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix


def optimisers_of(network):
    """Adam keeps the first and the last layer, and the biases."""
    inner = [weight for weight in network.parameters() if weight.ndim > 1][1:-1]
    others = [weight for weight in network.parameters() if all(weight is not w for w in inner)]
    return Muon(inner), torch.optim.AdamW(others, 6e-3, (0.9, 0.99), weight_decay=0)
