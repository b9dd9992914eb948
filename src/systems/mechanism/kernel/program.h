/* Runs instructions. A template over `real`: see recurrence.h. */
#pragma once

#include "systems/mechanism/mechanism.h"

static void run_instructions(const program *of, int first, int end, real *slots) {
    for (const instruction *at = of->instructions + first, *stop = of->instructions + end; at < stop; at++) {
        real a = slots[at->a], b = slots[at->b];
        if (at->op == OP_MULTIPLY)
            slots[at->to] = mul(a, b);
        else if (at->op == OP_ADD)
            slots[at->to] = add(a, b);
        else if (at->op == OP_COPY)
            slots[at->to] = a;
        else if (at->op == OP_SUBTRACT)
            slots[at->to] = sub(a, b);
        else if (at->op == OP_DIVIDE)
            slots[at->to] = quotient(a, b);
        else if (at->op == OP_SIN)
            sine_and_cosine(a, slots + at->to);
        else if (at->op == OP_NUMBER || at->op == OP_PI)
            slots[at->to] = as_typed(at->op == OP_PI ? PI : at->value);
        else
            slots[at->to] = function_of(at->op, a, b);
    }
}
