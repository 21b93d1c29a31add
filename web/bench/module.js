// Times the warm module beside the native library: node bench/module.js LIBUMBER.A [JOBS]
// Each line of JOBS is flags and then a file, with blanks between. The default is the examples.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'umber';
import { folderWith, web } from '../tests/common.js';

const RUNS = 10;
const WARMING_MILLISECONDS = 3000;
const [library, jobsFile] = process.argv.slice(2);
const native = join(folderWith({}), 'native');
execFileSync('cc', [
  '-O2',
  `-I${web}/../include`,
  `${web}/bench/native.c`,
  library,
  '-lm',
  '-o',
  native,
]);
// Otherwise glibc gives memory back after each compile, and the next pays for its pages again.
const env = {
  ...process.env,
  MALLOC_TRIM_THRESHOLD_: '2000000000',
  MALLOC_MMAP_THRESHOLD_: '33554432',
};

function exampleJobs() {
  const folder = join(web, 'playground/examples');
  return readdirSync(folder).map((name) => {
    const isCompute = readFileSync(join(folder, name), 'utf8').includes('numthreads');
    return ['-T', isCompute ? 'cs_6_0' : 'ps_6_0', '-DMETRIC=Round', join(folder, name)];
  });
}

const umber = await load();
const readFile = (path) => (existsSync(path) ? readFileSync(path) : undefined);
const allJobs = jobsFile
  ? readFileSync(jobsFile, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '))
  : exampleJobs();

function compile(job, target) {
  const path = job.at(-1);
  return umber.compile(readFileSync(path), { target, flags: job.slice(0, -1), path, readFile });
}

function leastTime(work) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

for (const [target, choice] of Object.entries({ wgsl: ['-wgsl'], spirv: ['-spirv'], dxil: [] })) {
  const jobs = allJobs.filter((job) => compile(job, target).ok);
  for (const end = performance.now() + WARMING_MILLISECONDS; performance.now() < end;)
    for (const job of jobs) compile(job, target);
  let [ours, theirs, worst] = [0, 0, 0];
  for (const job of jobs) {
    const module = leastTime(() => compile(job, target));
    const library = Number(execFileSync(native, [String(RUNS), ...choice, ...job], { env }));
    ours += module / jobs.length;
    theirs += library / jobs.length;
    worst = Math.max(worst, module / library);
  }
  console.log(
    `${target}: ${jobs.length} jobs, ${ours.toFixed(2)} ms each against ${theirs.toFixed(2)}:`,
    `${(ours / theirs).toFixed(2)} times, and at worst ${worst.toFixed(2)}`,
  );
}
