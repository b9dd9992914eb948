/* The period of the plotted column, from the times and heights of its maxima. */
#pragma once

#include "lab/core/readouts.h"

period_reading period_read(const trajectory *of);
