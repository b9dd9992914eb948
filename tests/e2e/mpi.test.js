import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, bytesOf, LONG_MAP, sizeOf, start, tilesResumed } from "./maps.js";
import { attempt, execute, HEADLESS, pendula, scratch, until } from "./support.js";

const PROGRAM = process.env.PENDULA_MPI_PROGRAM;

// Ranks talk through shared memory and the loopback alone. Open MPI does not free all that it allocates.
const env = {
  ...HEADLESS,
  OMPI_MCA_btl: "self,vader",
  OMPI_MCA_btl_vader_segment_size: "4194304", // a file, which must fit under one test's limit
  OMPI_MCA_pml: "ob1",
  OMPI_MCA_oob_tcp_if_include: "lo",
  OMPI_MCA_mpi_yield_when_idle: "1",
  ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:detect_leaks=0`,
};
const LOCAL = ["--allow-run-as-root", "--oversubscribe"];
const onRanks = (ranks, command) => ["-n", `${ranks}`, PROGRAM, ...command.split(" ")];
const mpirun = (args, cwd) => execute("mpirun", [...LOCAL, ...args], { cwd, env });

/** The process of one rank of the job that `launcher` started. */
function rankOf(launcher, rank) {
  const children = readFileSync(`/proc/${launcher}/task/${launcher}/children`, "utf8").trim().split(" ");
  const variables = (child) => readFileSync(`/proc/${child}/environ`, "utf8").split("\0");
  return Number(children.find((child) => variables(child).includes(`OMPI_COMM_WORLD_RANK=${rank}`)));
}

test("any number of ranks gives the bytes of pendula map", () => {
  const map = "map --x chain.mass.2=-1:3 --size 90x70 --time 5 --supersample 2";
  for (const [ranks, name, more] of [
    [1, "a.csv", ""],
    [3, "a.npy", " --threads 2"],
  ]) {
    const cwd = scratch();
    const result = mpirun(onRanks(ranks, `${map} -o ${name}${more}`), cwd);
    assert.equal(result.status, 0, result.stderr);
    assert.equal(result.stderr.match(/6300 of 25200 samples are nan/g).length, 1);
    assert.deepEqual(readdirSync(cwd), [name]);
    assertHolds(join(cwd, name), bytesOf(map, name));
  }
});

test("threads that must share a core get one warning, which its advice ends", () => {
  const said = (binding, threads) => {
    const result = mpirun(
      ["--bind-to", binding, ...onRanks(2, `map --size 4 --time 1 --threads ${threads}`)],
      scratch(),
    );
    assert.equal(result.status, 0, result.stderr);
    return result.stderr;
  };
  const bound = "hwthread:overload-allowed";
  assert.equal(said(bound, 2).match(/only 1 core; give mpirun --bind-to none/g).length, 1);
  assert.doesNotMatch(said(bound, 1), /--bind-to/);
  assert.doesNotMatch(said("none", Math.min(2, availableParallelism())), /--bind-to/);
});

test("the work is shared, a C law's included", () => {
  const cwd = scratch();
  const law = `#include <stdio.h>
    #include <unistd.h>
    double control(State state, Sys sys, double u, double t) {
      char name[32];
      sprintf(name, "helper-of-%d", getppid());
      if (t == 0) fclose(fopen(name, "w")), usleep(5000);
      return 50 * (PI - state.a) - 10 * state.da;
    }`;
  writeFileSync(join(cwd, "law.c"), law);
  const map = "map chain.links=1 control.law=law.c control.limit=5 --size 12x9 --time 3";
  const result = mpirun(onRanks(3, map), cwd);
  assert.equal(readdirSync(cwd).filter((name) => name.startsWith("helper-of-")).length, 3, result.stderr);
  assert.equal(result.stdout, pendula(map, { cwd }));
  assert.match(result.stdout, /0,1/);
});

test("with one rank killed, the job resumes to the same bytes", async () => {
  const cwd = scratch();
  const map = `${LONG_MAP} --size 320`;
  const { child, ended } = start(
    "mpirun",
    [...LOCAL, "--mca", "odls_base_sigkill_timeout", "0", ...onRanks(3, `${map} -o a.png`)],
    { cwd, env },
  );
  await until("some tiles", () => sizeOf(join(cwd, "a.png.checkpoint")) > 20000);
  process.kill(rankOf(child.pid, 2), "SIGKILL");
  assert.notEqual((await ended).status, 0);
  assert.deepEqual(readdirSync(cwd), ["a.png.checkpoint"]);
  const result = mpirun(onRanks(2, `${map} -o a.png`), cwd);
  assert.equal(result.status, 0, result.stderr);
  assert.ok(tilesResumed(result.stderr) >= 2, result.stderr);
  assertHolds(join(cwd, "a.png"), bytesOf(map, "a.png"));
});

test("a failed write ends every rank, and pendula map resumes the job", () => {
  const cwd = scratch();
  const map = "map --size 2000 --time 0.1 --draft";
  const result = mpirun(["-n", "2", "prlimit", "--fsize=9000000", PROGRAM, ...`${map} -o a.npy`.split(" ")], cwd);
  assert.equal(result.status, 1, result.stderr);
  assert.match(result.stderr, /cannot write a\.npy\.checkpoint/);
  assert.ok(tilesResumed(attempt(`${map} -o a.npy`, { cwd }).stderr) > 100);
  assertHolds(join(cwd, "a.npy"), bytesOf(map, "a.npy"));
});

test("a mistake is reported once, and ranks that disagree do not start", () => {
  const cwd = scratch();
  const mistake = mpirun(onRanks(2, "map --measure flop"), cwd);
  assert.equal(mistake.status, 2);
  assert.equal(mistake.stderr.match(/no measure 'flop'/g).length, 1);
  const byRank = 'exec "$0" map -o a.png world.gravity=$((OMPI_COMM_WORLD_RANK + 1))';
  const split = mpirun(["-n", "2", "sh", "-c", byRank, PROGRAM], cwd);
  assert.equal(split.status, 2);
  assert.match(split.stderr, /rank 1: .*differs from rank 0's/);
  assert.deepEqual(readdirSync(cwd), []);
});
