"""`ssimulacra.py ORIGINAL COPY...`: prints the mean SSIMULACRA 2 score of these pairs of pictures."""

import sys
from statistics import mean

from ssimulacra2.ssimulacra2 import compute_ssimulacra2

print(mean(map(compute_ssimulacra2, sys.argv[1::2], sys.argv[2::2])))
