/* pendula-mpi: `pendula map` across the ranks of an MPI job. */
#include "base/parallel.h"
#include "cli/catalogue.h"
#include "cli/commands/map.h"
#include "io/output.h"
#include "io/process.h"
#include "map/settings.h"
#include "mpi/dispatch.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define USAGE "usage: mpirun -n N pendula-mpi map …, with the options of pendula map"

typedef struct {
    int rank, ranks;
    cli_call call;
    map_request request;
    uint64_t settings;
    map_workers *team; /* but on rank 0, whose job has its own */
} member;

/* Gives every rank the failure of the lowest rank that had one. */
static pnd_status agree(const member *self, pnd_status status, pnd_error *error) {
    int mine = status == PND_OK ? self->ranks : self->rank, first = 0;
    MPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == self->ranks)
        return PND_OK;
    error->status = status;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    if (first > 0)
        error_prefix(error, "rank %d: ", first);
    return error->status;
}

static pnd_status read_command(member *self, int count, char **words, pnd_error *error) {
    if (count < 2 || strcmp(words[1], map_command.name) != 0)
        return FAIL(error, PND_BAD_ARGUMENT, USAGE);
    TRY(cli_parse(&map_command, count - 2, words + 2, &self->call, error));
    TRY(map_read_request(&self->call, &self->request, error));
    if (!cli_text(&self->call, "--threads"))
        self->request.threads = 1;
    return map_settings(&self->request, &self->settings, error);
}

/* Each rank has read the files and looked at its processor for itself. */
static pnd_status join(member *self, pnd_error *error) {
    uint64_t leaders = self->settings;
    MPI_Bcast(&leaders, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    if (leaders != self->settings)
        return FAIL(error, PND_UNSUPPORTED,
                    "its scene, controller or vector kernel (%s) differs from rank 0's, so its tiles would not match",
                    instructions_name(INSTRUCTIONS_BEST));
    return self->rank == 0
               ? PND_OK
               : map_workers_create(&self->request.grid, self->request.threads, self->request.laws, &self->team, error);
}

/* mpirun binds each rank to one core unless told otherwise, and the rank's threads then take turns on it. */
static void warn_of_binding(const member *self) {
    int cores = parallel_cores(), fewest = cores;
    MPI_Reduce(&cores, &fewest, 1, MPI_INT, MPI_MIN, 0, MPI_COMM_WORLD);
    if (self->rank == 0 && fewest < self->request.threads)
        process_say("--threads is %d, but a rank may use only %d core%s; give mpirun --bind-to none, or use fewer "
                    "threads",
                    self->request.threads, fewest, fewest == 1 ? "" : "s");
}

static pnd_status show_help(pnd_error *error) {
    text help = {0};
    text_append(&help,
                USAGE "\nEach rank uses one thread unless --threads says more, which needs mpirun --bind-to none."
                      "\nRank 0 writes the files.\n\n");
    help_write(&map_command, &help);
    pnd_status status = output_save(NULL, text_string(&help), help.size, error);
    text_free(&help);
    return status;
}

static pnd_status run(member *self, int count, char **words, pnd_error *error) {
    for (int i = 1; i < count; i++)
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return self->rank == 0 ? show_help(error) : PND_OK;
    TRY(agree(self, read_command(self, count, words, error), error));
    TRY(agree(self, join(self, error), error));
    warn_of_binding(self);
    /* The other ranks hold nothing worth saving, so a signal simply ends them. */
    if (self->rank == 0)
        process_catch_signals();
    map_job *job = NULL;
    TRY(agree(self, self->rank == 0 ? map_job_open(&self->request, &job, error) : PND_OK, error));
    if (self->rank > 0) {
        dispatch_follow(self->team, &self->request.grid);
        return PND_OK;
    }
    return map_job_close(job, dispatch_lead(job, &self->request.grid, error), error);
}

int main(int count, char **words) {
    int threading = 0;
    member self = {0};
    pnd_error error = {0};
    MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);
    pnd_status status = threading < MPI_THREAD_SERIALIZED
                            ? FAIL(&error, PND_UNSUPPORTED, "this MPI library does not allow threads")
                            : run(&self, count, words, &error);
    map_workers_free(self.team);
    cli_call_free(&self.call);
    /* Rank 0 speaks for all, and before any rank ends: mpirun stops the rest as soon as one fails. */
    int exit_status = self.rank == 0 ? process_finish(status, &error) : EXIT_SUCCESS;
    MPI_Finalize();
    return exit_status;
}
