from lightrender.effects.ray_trace.stats import lettering


def test_the_overlay_keeps_the_spaces_between_its_words():
    assert lettering("7 samples", 40).width - lettering("7samples", 40).width > 5
