import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { needs } from './setup.ts';

/** Makes a self-signed certificate for localhost in a folder. Gives a server's options, and the variables that trust it. */
export async function certify(context, folder) {
  needs(context, 'openssl', ['version']);
  const making = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem
    -subj /CN=localhost -addext subjectAltName=DNS:localhost`;
  await execa('openssl', making.split(/\s+/), { cwd: folder });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(folder, name)));
  return { tls: { key, cert }, trusting: { NODE_EXTRA_CA_CERTS: join(folder, 'cert.pem') } };
}
