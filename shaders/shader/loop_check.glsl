// Detects that llvmpipe cut a loop short. It gives each pixel a budget of 65,535 iterations for all loops together,
// and once the budget is spent, every loop silently ends after one iteration. So a short loop that runs after the
// user's code shows whether any budget was left. The result goes to a storage buffer, and the picture is unchanged.
#define lightrender_CHECKS_LOOPS

buffer lightrender_LoopFlag {
    int lightrender_loop_was_cut;
};
uniform int lightrender_loop_check_iterations;  // 2. As a uniform, it keeps the compiler from unrolling the loop

void lightrender_check_loops() {
    int count = 0;
    while (count < lightrender_loop_check_iterations) count++;
    if (count != lightrender_loop_check_iterations) lightrender_loop_was_cut = 1;
}
