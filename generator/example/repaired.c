/* The same two functions, without the cancellation and the early overflow. */
#include <math.h>

/* With t = e^(2|x|) - 1, tanh |x| = t / (t + 2). expm1f keeps t accurate near 0, and past 10 the result is 1. */
float example_tanhf(float x) {
    float a = fabsf(x);
    if (a > 10) return copysignf(1, x);
    float t = expm1f(2 * a);
    return copysignf(t / (t + 2), x);
}

/* Past 88, e^|x| may overflow while half of it does not, so it is taken as a product of two halves. */
float example_coshf(float x) {
    float a = fabsf(x);
    if (a > 88) {
        float root = expf(a / 2);
        return root / 2 * root;
    }
    float e = expf(a);
    return e / 2 + 0.5f / e;
}
