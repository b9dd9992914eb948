/* Spreading independent jobs over threads. Where there are none (WebAssembly), the caller does them all. */
#pragma once

#include <stddef.h>

#define MAX_THREADS 256

/* `worker` is below the thread count, and no two jobs run at once with the same one. Worker 0 is the caller. */
typedef void parallel_job(void *context, size_t index, int worker);

/* Threads that are started when first needed, and then wait between runs. NULL when out of memory. */
typedef struct thread_pool thread_pool;
thread_pool *thread_pool_create(int threads);
void thread_pool_free(thread_pool *pool);

/* As parallel_for, on no more threads than the pool was made for. */
void thread_pool_run(thread_pool *pool, size_t count, int threads, parallel_job *job, void *context);

/* Does jobs 0 to count - 1, handing them out in order as workers come free, and returns when all are done. */
void parallel_for(size_t count, int threads, parallel_job *job, void *context);

/* The cores that this process may use. */
int parallel_cores(void);
