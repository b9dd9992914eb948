#include "numeric/fourier.h"

#include "numeric/elementary.h"

#define TWIDDLES 256 /* worked out at a time, so that long transforms still pass through memory in order */

static void reverse_bits(double *pairs, size_t count) {
    for (size_t i = 1, j = 0; i < count; i++) {
        size_t bit = count / 2;
        for (; j & bit; bit /= 2)
            j ^= bit;
        j |= bit;
        for (int part = 0; i < j && part < 2; part++) {
            double kept = pairs[2 * i + part];
            pairs[2 * i + part] = pairs[2 * j + part];
            pairs[2 * j + part] = kept;
        }
    }
}

/* Cooley and Tukey's method, in base 2. */
void fourier_transform(double *pairs, size_t count) {
    reverse_bits(pairs, count);
    for (size_t half = 1; half < count; half *= 2)
        for (size_t first = 0; first < half; first += TWIDDLES) {
            double sines[TWIDDLES], cosines[TWIDDLES];
            size_t run = half < TWIDDLES ? half : TWIDDLES;
            for (size_t k = 0; k < run; k++)
                own_sincos(-PI * (double)(first + k) / (double)half, &sines[k], &cosines[k]);
            for (size_t block = first; block < count; block += 2 * half)
                for (size_t k = 0; k < run; k++) {
                    double *even = pairs + 2 * (block + k), *odd = even + 2 * half;
                    double real = cosines[k] * odd[0] - sines[k] * odd[1],
                           imaginary = cosines[k] * odd[1] + sines[k] * odd[0];
                    odd[0] = even[0] - real;
                    odd[1] = even[1] - imaginary;
                    even[0] += real;
                    even[1] += imaginary;
                }
        }
}
