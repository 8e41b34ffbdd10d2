// A server that one test has to itself. scripts/test_languages.sh gives the program's path.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

export async function startServer(t, ...flags) {
  const address = `${process.env.AMBIT_TEST_ADDRESS}.${crypto.randomUUID().slice(0, 8)}`;
  const child = spawn(process.env.AMBIT_TEST_SERVER, [`--listen=${address}`, '--http_listen=127.0.0.1:0', ...flags],
    { stdio: ['ignore', 'ignore', 'pipe'] });
  t.after(() => child.kill('SIGKILL'));
  const port = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on('line', (line) => {
      const found = /127\.0\.0\.1:(\d+)/.exec(line);
      if (found) resolve(found[1]);
    });
    once(child, 'exit').then(() => reject(new Error('the server did not start')), reject);
  });
  return {
    address,
    async freeze() {
      child.kill('SIGSTOP');
      await sleep(50); // Its threads stop one by one.
    },
    thaw: () => child.kill('SIGCONT'),
    async metric(name) {
      const text = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
      return Number(text.split('\n').find((line) => line.startsWith(`${name} `))?.slice(name.length) ?? 0);
    },
  };
}
