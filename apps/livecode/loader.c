#include "analysis/map/workers.h"
#include "livecode/livecode.h"

static const struct map_runner BATCHES = {livecode_batch_open, livecode_batch_close, livecode_batch_balanced,
                                          livecode_batch_first_failure};

const law_loader livecode_loader = {livecode_open_blocking, &BATCHES};
