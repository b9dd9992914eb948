/* The angle through which a pair's link has turned in a step. */
#pragma once

#include "numeric/vector.h"

/* The angle with this cosine and sine, for one of at most 1.2 rad: four times the arctangent of its quarter's tangent.
 */
static inline vector angle_of(vector cosine, vector sine) {
    vector wide = 1 + cosine, square = 2 * wide;
    vector root = square;
    BRIEF for (int i = 0; i < VECTOR_WIDTH; i++) root[i] = __builtin_sqrt(square[i]);
    vector tangent = sine / (wide + root);
    vector z = tangent * tangent, zz = z * z, odd = splat(1.0 / 29), even = splat(1.0 / 27);
    UNROLLED
    for (int n = 25; n >= 5; n -= 4) {
        odd = odd * zz + 1.0 / n;
        even = even * zz + 1.0 / (n - 2);
    }
    return 4 * (tangent + tangent * (odd * zz - even * z));
}
