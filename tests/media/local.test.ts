import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { mediaOf } from '../../src/media/media-file.ts';
import { thumbnailOf } from '../../src/media/preview.ts';
import { findProgram } from '../../src/repo/programs.ts';
import { setUpCreation, step } from '../support/fake-media.ts';
import {
  clip,
  colourOf,
  colours,
  exif,
  framesOf,
  plain,
  png,
  rendered,
  soundOf,
  streamsOf,
  tone,
} from '../support/media-files.ts';
import { needs } from '../support/setup.ts';

beforeEach((context) => needs(context, 'ffmpeg', ['-version']));

const free = (steps, files) => setUpCreation(steps, { keys: [], files });
const { red, green, blue, white, black } = colours;

test('a narrated video from a photo needs no key, whatever the names and the words', async (context) => {
  needs(context, 'espeak-ng');
  const [photo, to] = [`-a: 'b' "c" %d 港.png`, `concat:-é 'x' %03d.mp4`];
  const project = await free(
    [
      step('photo', 'import', { file: photo }),
      step('large', 'upscale', { provider: 'local' }, 'photo'),
      step('clip', 'animate', { provider: 'local', seconds: 0.5, fps: 12 }, 'large'),
      step('voice', 'voiceover', { provider: 'local', text: `-w x: "Good" [[morning]] $(id) 'привет'` }),
      step('film', 'assemble', {}, 'clip', 'voice'),
      step('out', 'export', { to }, 'film'),
    ],
    { [photo]: png(48, 27, (x) => (x < 3 ? red : blue)) },
  );
  const run = await (await project.start()).ended;
  const [voice, film] = ['voice', 'film'].map((id) => mediaOf(run.steps.get(id).outcome));
  expect([run.status, run.steps.get('clip').note]).toEqual(['done', 'Pan and zoom: 96x54, 12 fps, 0.5s']);
  expect(readdirSync(project.folder).sort()).toEqual([photo, to, 'w.yaml']);
  const { video, audio } = streamsOf(join(project.folder, to));
  expect(video).toMatchObject({ codec_name: 'h264', pix_fmt: 'yuv420p', width: 96, height: 54, r_frame_rate: '12/1' });
  expect(voice.seconds).toBeGreaterThan(1);
  for (const { duration } of [video, audio]) expect(Number(duration)).toBeCloseTo(film.seconds, 1);
  expect(film.seconds).toBeGreaterThan(voice.seconds);
  const frames = framesOf(film.file, 96, 54);
  expect([frames[0](0, 20)[0] > 150, colourOf(frames.at(-1)(4, 20))]).toEqual([true, 'blue']);
  const bytes = readFileSync(film.file);
  expect(bytes.indexOf('moov')).toBeLessThan(bytes.indexOf('mdat'));
  const { width, height, rgb } = await thumbnailOf(film, { width: 16, height: 16 }, { env: project.env });
  expect([width, height, colourOf(rgb.subarray(-3))]).toEqual([16, 9, 'blue']);
});

test('smoothing draws a moving thing between its places, and keeps the length', async () => {
  const moving = clip(
    "color=black:s=96x48:r=5:d=1[b];color=white:s=24x24:r=5[s];[b][s]overlay=x='8+40*t':y=12:shortest=1",
  );
  const project = await free([step('in', 'import', { file: 'a.mp4' }), step('fluid', 'smooth', { fps: 10 }, 'in')], {
    'a.mp4': moving,
  });
  const frames = framesOf((await project.run()).step('fluid').output, 96, 48);
  // A blend would leave the edge grey, and a repeat would leave it where it was.
  const edges = frames.map((frame) =>
    Array.from({ length: 96 }, (_, x) => frame(x, 24)[0]).findLastIndex((value) => value > 200),
  );
  expect(edges).toHaveLength(10);
  for (const at of [3, 5]) expect(Math.abs(edges[at] - (edges[at - 1] + edges[at + 1]) / 2)).toBeLessThanOrEqual(2);
  expect(edges[4] - edges[2]).toBe(8);
});

test('shots of mixed sizes and rates are joined in order, with the music ducked and faded', async () => {
  const files = {
    'a.mp4': clip('color=0xdc1e1e:s=64x36:r=10:d=1'),
    'b.png': png(21, 41, (_, y) => [...green, y < 10 ? 0 : 255]),
    'c.webm': rendered('c.webm', [
      '-f',
      'lavfi',
      '-i',
      'color=0x1e1edc:s=32x18:r=25:d=1',
      '-f',
      'lavfi',
      '-i',
      'sine=2000:d=1',
    ]),
    'song.wav': tone(200, 1.5),
    'memo.wav': tone(1000, 1),
  };
  const imports = Object.keys(files).map((file) => step(file.split('.')[0], 'import', { file }));
  const project = await free(
    [...imports, step('film', 'assemble', { seconds: 3 }, ...imports.map(({ id }) => id))],
    files,
  );
  const { output } = (await project.run()).step('film');
  const { video, audio } = streamsOf(output);
  expect([video.width, video.height, video.r_frame_rate, video.nb_frames, Number(audio.duration)]).toEqual([
    64,
    36,
    '25/1',
    '125',
    5,
  ]);
  const frames = framesOf(output, 64, 36);
  expect([0, 24, 25, 99, 100, 124].map((at) => colourOf(frames[at](32, 22)))).toEqual([
    'red',
    'red',
    'green',
    'green',
    'blue',
    'blue',
  ]);
  expect([frames[50](4, 22), frames[50](32, 2)].map(colourOf)).toEqual(['black', 'white']);

  const level = soundOf(output);
  const alone = level(200, 2.5);
  expect(level(200, 1) / alone).toBeCloseTo(0.25, 1);
  for (const at of [0, 4.88]) expect(level(200, at)).toBeLessThan(alone / 4);
  for (const at of [0.62, 1.48]) expect(level(1000, at)).toBeGreaterThan(alone);
  expect([level(2000, 3.8) < 50, level(2000, 4.1) > 1000]).toEqual([true, true]);
});

test('pictures stretch to the speech, through a dissolve', async () => {
  const files = { 'a.png': plain('red'), 'b.png': plain('blue', 40, 40), 'c.wav': tone(1000, 2) };
  const imports = Object.keys(files).map((file) => step(file[0], 'import', { file }));
  const settings = { seconds: 0.8, crossfade: 0.4, fps: 10, fit: 'cover', pictures: 'pan-and-zoom' };
  const project = await free([...imports, step('film', 'assemble', settings, 'a', 'b', 'c')], files);
  const { output } = (await project.run()).step('film');
  const shown = framesOf(output, 64, 36).map((frame) => colourOf(frame(2, 2)));
  expect(shown.map((colour) => (colour in colours ? colour[0] : '~')).join('')).toMatch(/^r{9,11}~{3}b{9,10}$/);
  expect(soundOf(output)(1000, 1.88)).toBeGreaterThan(1000);
});

test("a phone's photos and clips stand upright, and lose their EXIF", async () => {
  const corners = (x, y) => [red, green, blue, white][Number(x >= 16) + 2 * Number(y >= 8)];
  const jpeg = rendered('a.jpg', ['-i', '-', '-q:v', '1', '-pix_fmt', 'yuvj444p'], png(32, 16, corners));
  const tagged = (orientation) =>
    Buffer.concat([
      jpeg.subarray(0, 2),
      Buffer.from('\xff\xe1\0\x22Exif\0\0', 'latin1'),
      exif(orientation),
      jpeg.subarray(2),
      jpeg,
    ]);
  const sideways = rendered(
    'a.mov',
    ['-f', 'mp4', '-i', '-', '-c', 'copy', '-metadata:s:v', 'rotate=90'],
    clip('color=s=64x36:d=0.2', ['-movflags', 'faststart']),
  );
  const files = {
    '6.jpg': tagged(6),
    '5.jpg': tagged(5),
    '3.jpg': tagged(3),
    '8.png': png(32, 16, corners, 8),
    'm.mov': sideways,
  };
  const project = await free(
    Object.keys(files).map((file) => step(`f${file[0]}`, 'import', { file })),
    files,
  );
  const receipt = await project.run();
  function top(id, width, height) {
    expect(readFileSync(receipt.step(id).output).includes('eXIf')).toBe(false);
    const [frame] = framesOf(receipt.step(id).output, width, height);
    return [receipt.step(id).note, colourOf(frame(3, 3)), colourOf(frame(width - 4, 3))].join(' ');
  }
  expect([top('f6', 16, 32), top('f5', 16, 32), top('f3', 32, 16), top('f8', 16, 32)]).toEqual([
    '16x32 blue red',
    '16x32 red blue',
    '32x16 white blue',
    '16x32 green white',
  ]);
  expect(streamsOf(receipt.step('fm').output).video).toMatchObject({ width: 36, height: 64 });
});

test('a trimmed clip has the length that it shows, and one with gaps keeps its rate', async () => {
  const whole = clip('testsrc2=s=64x36:r=10:d=2', ['-movflags', 'faststart']);
  const files = {
    'a.mp4': rendered('a.mp4', ['-itsoffset', '-1.5', '-i', '-', '-c', 'copy', '-copyts'], whole),
    'b.mp4': clip("testsrc2=s=64x36:r=20:d=1,select='lt(n,3)+gt(n,14)'", ['-vsync', 'vfr']),
  };
  const project = await free([step('a', 'import', { file: 'a.mp4' }), step('b', 'import', { file: 'b.mp4' })], files);
  expect((await project.run()).steps.map(({ note }) => note)).toEqual(['64x36, 10 fps, 0.5s', '64x36, 20 fps, 1.0s']);
});

test('an HDR clip keeps its colours, also where only its transfer is tagged', async () => {
  const hdr = (transfer, tags) => {
    const coding = `zscale=tin=bt709:pin=bt709:t=linear:p=bt2020,zscale=t=${transfer}:m=bt2020nc:r=tv:npl=203`;
    const source = `color=0x1e961e:s=64x36:d=0.1,format=gbrp,format=gbrpf32le,${coding},format=yuv420p10le,setparams=${tags}`;
    return rendered('a.mp4', ['-f', 'lavfi', '-i', source, '-color_trc', transfer]);
  };
  const files = {
    'hlg.mp4': hdr('arib-std-b67', 'colorspace=bt2020nc'),
    'pq.mp4': hdr('smpte2084', 'colorspace=unknown:color_primaries=unknown'),
  };
  const imports = Object.keys(files).map((file, index) => step(`f${index}`, 'import', { file }));
  for (const { output } of (await (await free(imports, files)).run()).steps) {
    const pixel = [...framesOf(output, 64, 36)[0](10, 10)];
    expect(Math.max(...[30, 150, 30].map((value, at) => Math.abs(value - pixel[at]))), `${pixel}`).toBeLessThan(10);
  }
});

test('a damaged file, or a playlist in disguise, gets a clear error and opens nothing else', async () => {
  const half = (bytes) => bytes.subarray(0, bytes.length * 0.7);
  const noise = png(64, 64, (x, y) => [(x * y * 37) % 256, (x * 91) % 256, (y * y * 13) % 256]);
  const files = {
    'secret.png': plain('red'),
    'cut.png': half(noise),
    'cut.jpg': half(rendered('a.jpg', ['-i', '-'], noise)),
  };
  const project = await free([], files);
  const bad = {
    'cut.mp4': half(clip('testsrc2=s=64x36:d=1', ['-movflags', 'faststart'])),
    'text.mp3': 'These are not the bytes of a song.',
    'list.mp4': `ffconcat version 1.0\nfile secret.png\n`,
    'live.mp4': `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${project.media.url}/a.ts\n#EXT-X-ENDLIST\n`,
  };
  project.write(bad);
  const names = ['cut.png', 'cut.jpg', ...Object.keys(bad)];
  project.define(names.map((file, index) => step(`f${index}`, 'import', { file })));
  const { steps } = await project.run();
  expect(steps.map(({ status, note }) => `${status} ${note}`)).toEqual(
    names.map((name) => expect.stringContaining(`failed ${name} is damaged`)),
  );
});

test('each format is saved in the codecs that players expect', async () => {
  const codecs = { webm: 'vp9 opus', gif: 'gif', jpg: 'mjpeg', webp: 'webp', mp3: 'mp3', m4a: 'aac' };
  const source = rendered('a.mp4', [
    '-f',
    'lavfi',
    '-i',
    'color=0xdc1e1e:s=64x36:r=60:d=0.2',
    '-f',
    'lavfi',
    '-i',
    'sine=d=0.2',
  ]);
  const exports = Object.keys(codecs).map((ending) => step(ending, 'export', { to: `out/a.${ending}` }, 'in'));
  const project = await free([step('in', 'import', { file: 'a.mp4' }), ...exports], { 'a.mp4': source });
  expect((await project.run()).status).toBe('done');
  for (const [ending, wanted] of Object.entries(codecs)) {
    const streams = Object.values<{ codec_name: string }>(streamsOf(join(project.folder, `out/a.${ending}`)));
    expect(streams.map((stream) => stream.codec_name).join(' ')).toBe(wanted);
  }
  for (const ending of ['gif', 'jpg'])
    expect(colourOf(framesOf(join(project.folder, `out/a.${ending}`), 64, 36)[0](9, 9))).toBe('red');
});

test("Export asks before it replaces a user's file in any mode, and not before it replaces its own", async () => {
  const steps = [step('in', 'import', { file: 'a.png' }), step('out', 'export', { to: 'b.png' }, 'in')];
  const project = await free(steps, { 'a.png': png(8, 8, () => black), 'b.png': 'mine' });
  const asked = await project.run();
  expect([asked.status, asked.waits[0].reason, project.read('b.png')]).toEqual([
    'waiting',
    'Replace b.png (it is a file of yours)',
    'mine',
  ]);
  // The approval was for the file as it was shown.
  project.write({ 'b.png': 'mine, changed' });
  expect([(await project.command('approve', [asked.id])).status, project.read('b.png')]).toEqual([
    'waiting',
    'mine, changed',
  ]);
  const saved = await project.command('approve', [asked.id]);
  expect([saved.status, project.read('b.png')]).toEqual(['done', expect.stringContaining('PNG')]);

  project.write({ 'a.png': plain('red') });
  const changed = await project.command('again', [saved.id]);
  expect(changed.statuses).toEqual({ in: 'done', out: 'done' });
  rmSync(changed.step('in').output);
  project.write({ 'b.png': 'retouched' });
  const last = await project.command('again', [changed.id]);
  expect([last.statuses, project.read('b.png')]).toEqual([{ in: 'done', out: 'waiting' }, 'retouched']);
});

test('a file is not called damaged because ffmpeg was killed over it', async () => {
  const project = await free([step('in', 'import', { file: 'a.mp4' })], { 'a.mp4': clip('testsrc2=s=64x36:r=12:d=1') });
  const real = findProgram('ffmpeg', process.env.PATH);
  const script = `#!/bin/sh\ncase "$*" in *-progress*) kill -9 $$;; esac\nexec ${real} "$@"\n`;
  writeFileSync(join(project.base, 'ffmpeg'), script, { mode: 0o755 });
  project.env.PATH = `${project.base}:${project.env.PATH}`;
  expect((await project.run()).step('in').note).toMatch(/^ffmpeg failed: ended by/);
});
