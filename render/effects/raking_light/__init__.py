"""White plaster on a white wall: a rosette, your logo or a word, woken by a low light where the pointer passes."""
