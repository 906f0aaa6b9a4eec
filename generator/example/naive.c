/* tanh and cosh straight from their definitions, in the form that Intel's Beignet OpenCL driver once used. */
#include <math.h>

float example_tanhf(float x) {
    float e = expf(-2 * x);
    return (1 - e) / (1 + e);
}

float example_coshf(float x) {
    return (1 + expf(-2 * x)) / (2 * expf(-x));
}
