#include "base/parallel.h"

#include <stdlib.h>

void parallel_for(size_t count, int threads, parallel_job *job, void *context) {
    thread_pool *pool = threads > 1 ? thread_pool_create(threads) : NULL;
    if (pool)
        thread_pool_run(pool, count, threads, job, context);
    for (size_t index = 0; !pool && index < count; index++)
        job(context, index, 0);
    thread_pool_free(pool);
}

#ifdef __wasm__

thread_pool *thread_pool_create(int threads) {
    (void)threads;
    return malloc(1);
}

void thread_pool_free(thread_pool *pool) {
    free(pool);
}

void thread_pool_run(thread_pool *pool, size_t count, int threads, parallel_job *job, void *context) {
    (void)pool, (void)threads;
    parallel_for(count, 1, job, context);
}

int parallel_cores(void) {
    return 1;
}

#else

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

typedef struct {
    thread_pool *pool;
    pthread_t thread;
} worker;

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t begun, finished;
    pid_t process; /* a forked child has none of the threads, and works alone */
    int size, started;
    bool closing;

    /* The present run. The caller waits only for workers that have joined it. */
    unsigned long run;
    int wanted, working;
    parallel_job *job;
    void *context;
    size_t count;
    atomic_size_t next;

    worker workers[];
};

static void take_jobs(thread_pool *pool, int number) {
    for (size_t index; (index = atomic_fetch_add(&pool->next, 1)) < pool->count;)
        pool->job(pool->context, index, number);
}

static void *serve(void *argument) {
    const worker *self = argument;
    thread_pool *pool = self->pool;
    int number = (int)(self - pool->workers);
    pthread_mutex_lock(&pool->lock);
    for (unsigned long done = 0; !pool->closing;) {
        if (done == pool->run || number >= pool->wanted) {
            pthread_cond_wait(&pool->begun, &pool->lock);
            continue;
        }
        done = pool->run;
        pool->working++;
        pthread_mutex_unlock(&pool->lock);
        take_jobs(pool, number);
        pthread_mutex_lock(&pool->lock);
        if (--pool->working == 0)
            pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *thread_pool_create(int threads) {
    int size = threads < 1 ? 1 : threads > MAX_THREADS ? MAX_THREADS : threads;
    thread_pool *pool = malloc(sizeof *pool + (size_t)size * sizeof(worker));
    if (pool)
        *pool = (thread_pool){PTHREAD_MUTEX_INITIALIZER,
                              PTHREAD_COND_INITIALIZER,
                              PTHREAD_COND_INITIALIZER,
                              getpid(),
                              size,
                              .started = 1};
    return pool;
}

void thread_pool_free(thread_pool *pool) {
    if (pool && pool->started > 1 && pool->process == getpid()) {
        pthread_mutex_lock(&pool->lock);
        pool->closing = true;
        pthread_cond_broadcast(&pool->begun);
        pthread_mutex_unlock(&pool->lock);
        for (int i = 1; i < pool->started; i++)
            pthread_join(pool->workers[i].thread, NULL);
        pthread_cond_destroy(&pool->begun);
        pthread_cond_destroy(&pool->finished);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}

void thread_pool_run(thread_pool *pool, size_t count, int threads, parallel_job *job, void *context) {
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    if (threads < 2 || count < 2 || pool->process != getpid()) {
        take_jobs(pool, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->run++;
    pool->wanted = threads;
    /* If the system refuses a thread, the others take its share. */
    for (; pool->started < threads && pool->started < pool->size && (size_t)pool->started < count; pool->started++) {
        worker *next = &pool->workers[pool->started];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    pthread_cond_broadcast(&pool->begun);
    pthread_mutex_unlock(&pool->lock);

    take_jobs(pool, 0);

    pthread_mutex_lock(&pool->lock);
    pool->wanted = 0;
    while (pool->working > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

int parallel_cores(void) {
#ifdef _WIN32
    long cores = pthread_num_processors_np();
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : cores > MAX_THREADS ? MAX_THREADS : (int)cores;
}

#endif
