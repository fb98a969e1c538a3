"""Colours that stay distinct for colour-blind readers, on light and dark backgrounds."""

BLUE = "#2f7fd0"
ORANGE = "#d55e00"
GREEN = "#009e73"
PURPLE = "#b565a7"
YELLOW = "#d9a000"
SKY = "#56b4e9"
GREY = "#808080"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, YELLOW, SKY, "#8c6d4f", GREY)
