// What the benchmark asks of Dawn for node.
//
//   node dawn.cjs check FILE...         prints the CPU seconds that Tint takes to check the files
//   node dawn.cjs capture FOLDER SCALE  writes what TensorFlow.js dispatches for some operations
//   node dawn.cjs pipeline FOLDER       creates the pipeline of the folder's job.json
'use strict';
const fs = require('fs');
const url = require('url');

// Tint then clamps indices in the shader, and asks for no reconvergence, as Shadermend does.
const TOGGLES = 'disable-dawn-features=vulkan_use_buffer_robust_access_2,use_spirv_reconvergence_mode';
// Dawn renumbers bindings, so shaders.py finds them by name.
const NAMES = 'enable-dawn-features=disable_symbol_renaming';

async function openDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  return adapter.requestDevice({requiredFeatures: [...adapter.features]});
}

async function pipeline([folder]) {
  const device = await openDevice();
  const job = JSON.parse(fs.readFileSync(`${folder}/job.json`, 'utf8'));
  const module = device.createShaderModule({code: fs.readFileSync(`${folder}/shader.wgsl`, 'utf8')});
  const stage = name => ({module, entryPoint: job[name]});

  if (job.compute) {
    await device.createComputePipelineAsync({layout: 'auto', compute: stage('compute')});
    return;
  }
  const attributes = job.attributes.map(
    ({location, format}, index) => ({shaderLocation: location, format, offset: 16 * index}));
  const buffers = attributes.length ? [{arrayStride: 16 * attributes.length, attributes}] : [];
  await device.createRenderPipelineAsync({
    layout: 'auto',
    vertex: {...stage('vertex'), buffers},
    fragment: {...stage('fragment'), targets: [{format: 'rgba32float'}]},
  });
}

async function check(paths) {
  const device = await openDevice();
  const texts = paths.map(path => fs.readFileSync(path, 'utf8'));
  let spent;

  device.pushErrorScope('validation');
  // Dawn remembers a text, so each round changes it.
  for (const round of ['warm', 'timed']) {
    const codes = texts.map(text => `${text}\n// ${round}`);
    const start = process.cpuUsage();
    codes.forEach(code => device.createShaderModule({code}));
    spent = process.cpuUsage(start);
  }
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  console.log((spent.user + spent.system) / 1e6);
}

// Each is named after its shader in the corpus.
function operations(tf, n) {
  const of = (...shape) => tf.zeros(shape);
  return {
    'matmul-MatMulPackedProgram': () => tf.matMul(of(256 * n, 256 * n), of(256 * n, 256 * n)),
    'matmul_odd-MatMulPackedProgram': () =>
      tf.matMul(of(256 * n - 1, 256 * n - 1), of(256 * n - 1, 256 * n - 1)),
    'conv2d-Conv2DMMProgram': () => tf.conv2d(of(n, 64 * n, 64 * n, 16), of(3, 3, 16, 16), 1, 'same'),
    'depthwise-DepthwiseConv2DVec4Program': () =>
      tf.depthwiseConv2d(of(1, 192 * n, 192 * n, 16), of(3, 3, 16, 1), 1, 'same'),
    'softmax-SoftmaxProgram': () => tf.softmax(of(512 * n * n, 1024)),
    'sum-ReduceProgram': () => tf.sum(of(1024 * n * n, 1024), 1),
    'resize_bilinear-ResizeBilinearProgram': () =>
      tf.image.resizeBilinear(of(1, 64, 64, 16), [120 * n, 120 * n]),
  };
}

// Calls `see` with the arguments of each call of a method.
function watch(object, method, see) {
  const original = object[method];
  object[method] = function(...values) {
    see(...values);
    return original.apply(this, values);
  };
}

async function capture([folder, scale]) {
  const tf = require('@tensorflow/tfjs-core');
  tf.env().set('PROD', true);
  require('@tensorflow/tfjs-backend-cpu');
  require('@tensorflow/tfjs-backend-webgpu');
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  await tf.setBackend('webgpu');

  const {device} = tf.backend();
  const kernels = [];
  const last = () => kernels.at(-1);
  watch(device, 'createShaderModule', ({code}) => last().texts.push(code));
  watch(device, 'createBindGroup', ({entries}) => {
    last().sizes = entries.slice(0, -1).map(entry => entry.resource.buffer.size);
  });
  watch(GPUQueue.prototype, 'writeBuffer', (buffer, offset, bytes) => {
    fs.writeFileSync(`${folder}/${last().name}.uniforms`, new Uint8Array(bytes));
  });
  GPUComputePassEncoder.prototype.dispatchWorkgroups = (...groups) => last().groups = groups;

  for (const [name, operation] of Object.entries(operations(tf, Number(scale)))) {
    kernels.push({name, texts: []});
    operation().dispose();
  }
  fs.writeFileSync(`${folder}/kernels.json`, JSON.stringify(kernels));
}

async function main([mode, ...rest]) {
  const dawn = await import(url.pathToFileURL(require.resolve('webgpu')));
  Object.assign(globalThis, dawn.globals);
  const navigator = {gpu: dawn.create(mode === 'pipeline' ? [TOGGLES, NAMES] : [TOGGLES]), userAgent: ''};
  Object.defineProperty(globalThis, 'navigator', {value: navigator, configurable: true});
  await {check, capture, pipeline}[mode](rest);
  process.exit(0);
}

main(process.argv.slice(2));
