// Comes after the user's code and calls it. The user's macros apply here, so it avoids words that they could redefine.
#undef void
#ifdef lightrender_HAS_MAIN_IMAGE
#undef mainImage
#endif
void lightrender_run() {
#ifdef lightrender_HAS_MAIN
    lightrender_user_main();
#else
    mainImage(lightrender_color, lightrender_pixel());
#endif
#if defined(lightrender_HAS_MAIN) && defined(lightrender_OUTPUT)
    lightrender_color = lightrender_OUTPUT;
#endif
}
