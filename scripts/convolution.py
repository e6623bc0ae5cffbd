"""A convolution whose weight is a matrix, as both Muon and `goeswith.encoders.layers` want it."""

from torch import Tensor, nn
from torch.nn import functional as F


class Convolution(nn.Linear):
    def __init__(self, inputs: int, outputs: int, side: int = 3) -> None:
        super().__init__(side * side * inputs, outputs)
        self.side = side

    def forward(self, maps: Tensor) -> Tensor:
        kernel = self.weight.unflatten(1, (self.side, self.side, -1)).permute(0, 3, 1, 2)
        return F.conv2d(maps, kernel, self.bias, padding=self.side // 2)
