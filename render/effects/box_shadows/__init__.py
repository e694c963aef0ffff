"""CSS box shadows as paint: a pasted stack, drop shadows, or waves, blocks and tiles made of them."""
