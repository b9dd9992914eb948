/* A map from start to finish: resuming, computing, and writing the output. */
#pragma once

#include "analysis/map/workers.h"
#include "map/request.h"

typedef struct map_job map_job;

/* Checks the output, and takes up its checkpoint. `request` must outlive the job. */
pnd_status map_job_open(const map_request *request, map_job **made, pnd_error *error);

/* The tiles still to do. Others may take some and give them back, from any thread, until the job is closed. */
const tile_exchange *map_job_exchange(const map_job *job);

/* From now on no tile is handed out. */
void map_job_halt(map_job *job);

/* Computes on this process's threads until no tile is left to take. */
pnd_status map_job_work(map_job *job, pnd_error *error);

/* If `status` is PND_OK, writes the output and removes the checkpoint; otherwise keeps what was done for the same
 * command to resume. Frees the job and returns the final status. */
pnd_status map_job_close(map_job *job, pnd_status status, pnd_error *error);

/* All of it at once. */
pnd_status map_job_run(const map_request *request, pnd_error *error);
