"""The type engine behind `media/text.py`. Text passes through its modules in this order:

markup      reads plain text or Markdown, and gives each character its emphasis
paragraphs  splits the text into graphemes, and finds the script and direction of each (with `unicode`)
choice      picks a `font` for each grapheme, from a font file (`face`) or from the `installed` fonts (`fallback`)
wrap        breaks paragraphs into lines
shaping     turns a line into positioned glyphs
layout      aligns and stacks the lines, and groups their glyphs into words or letters (with `pieces`)
raster      draws glyphs at any size

Everything before `raster` is measured in ems, and nothing is hinted, so text has the same shape at every resolution.
HarfBuzz and ICU come inside Python packages, so no system library can change the picture.
"""
