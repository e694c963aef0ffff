// Follows the user's code and calls it. Their macros apply here, so it uses no word that they could have defined.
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
