// The counterpart of draw.c on Dawn for node: the same jobs, and the same answers.
'use strict';
const fs = require('fs');
const url = require('url');

const ROW_ALIGNMENT = 256;
const STORAGE_ACCESS = {read: 'read-only', write: 'write-only', read_write: 'read-write'};

function createBuffer(device, bytes, usage) {
  const buffer = device.createBuffer({size: bytes.length, usage: usage | GPUBufferUsage.COPY_DST});
  device.queue.writeBuffer(buffer, 0, Uint8Array.from(bytes));
  return buffer;
}

// `copy` records a copy into the buffer that it is given.
async function download(device, size, copy) {
  const buffer = device.createBuffer({size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST});
  const encoder = device.createCommandEncoder();
  copy(encoder, buffer);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return Array.from(new Uint8Array(buffer.getMappedRange()));
}

// Each kind of resource gives its entry in a layout, what is bound, and perhaps a way to read it.

function makeBuffer(device, {access, bytes}) {
  const buffer = createBuffer(device, bytes, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
  return {
    layout: {buffer: {type: access === 'read' ? 'read-only-storage' : 'storage'}},
    bound: {buffer},
    read: () => download(device, buffer.size, (e, to) => e.copyBufferToBuffer(buffer, 0, to, 0, to.size)),
  };
}

function makeSampler(device, {filter, address, compare}) {
  return {
    layout: {sampler: {type: compare ? 'comparison' : filter === 'linear' ? 'filtering' : 'non-filtering'}},
    bound: device.createSampler({
      magFilter: filter, minFilter: filter, mipmapFilter: filter, compare,
      addressModeU: address, addressModeV: address, addressModeW: address,
    }),
  };
}

function levelSize({size, layers}, level) {
  const [width, height, depth] = size.map((side) => Math.max(side >> level, 1));
  return [width, height, depth * layers];
}

function upload(device, texture, description) {
  const bytes = Uint8Array.from(description.bytes);
  for (let mipLevel = 0, offset = 0; mipLevel < description.levels; mipLevel++) {
    const size = levelSize(description, mipLevel), bytesPerRow = size[0] * description.texelSize;
    device.queue.writeTexture({texture, mipLevel}, bytes, {offset, bytesPerRow, rowsPerImage: size[1]}, size);
    offset += bytesPerRow * size[1] * size[2];
  }
}

async function readTexture(device, texture, description) {
  const size = levelSize(description, 0);
  const padded = await download(device, ROW_ALIGNMENT * size[1] * size[2], (encoder, buffer) =>
    encoder.copyTextureToBuffer({texture}, {buffer, bytesPerRow: ROW_ALIGNMENT, rowsPerImage: size[1]}, size));
  return padded.filter((_, at) => at % ROW_ALIGNMENT < size[0] * description.texelSize);
}

function textureLayout({isExternal, access, format, shape: viewDimension, samples, sampleType}) {
  if (isExternal) return {externalTexture: {}};
  if (access) return {storageTexture: {access: STORAGE_ACCESS[access], format, viewDimension}};
  const multisampled = samples > 1;
  if (multisampled && sampleType === 'float') sampleType = 'unfilterable-float';
  return {texture: {sampleType, viewDimension, multisampled}};
}

function makeTexture(device, description) {
  const {kind, access, format, shape, levels, samples} = description, use = GPUTextureUsage;
  const texture = device.createTexture({
    format, size: levelSize(description, 0), mipLevelCount: levels, sampleCount: samples,
    dimension: shape === '1d' || shape === '3d' ? shape : '2d',
    usage: use.COPY_SRC | (access ? use.STORAGE_BINDING : use.TEXTURE_BINDING) |
           (kind === 'target' ? use.RENDER_ATTACHMENT : use.COPY_DST),
  });
  if (kind === 'texture') upload(device, texture, description);
  const isWritten = access || (kind === 'target' && samples === 1);
  return {
    layout: textureLayout(description),
    bound: texture.createView({dimension: shape}),
    read: isWritten ? () => readTexture(device, texture, description) : undefined,
  };
}

const MAKERS = {buffer: makeBuffer, sampler: makeSampler, texture: makeTexture, target: makeTexture};

// Everything but the step's targets.
function bind(device, resources, step) {
  const bound = [...resources.entries()].filter(([binding]) => !step.targets.includes(binding));
  const visibility = ({access}) =>
    GPUShaderStage.COMPUTE | GPUShaderStage.FRAGMENT | (access?.includes('write') ? 0 : GPUShaderStage.VERTEX);
  const layout = device.createBindGroupLayout({
    entries: bound.map(([binding, r]) => ({binding, visibility: visibility(r), ...r.layout})),
  });
  return {
    layout: device.createPipelineLayout({bindGroupLayouts: [layout]}),
    group: device.createBindGroup({layout, entries: bound.map(([binding, r]) => ({binding, resource: r.bound}))}),
  };
}

function dispatch(device, encoder, module, resources, step) {
  const {layout, group} = bind(device, resources, step);
  const pass = encoder.beginComputePass();
  pass.setPipeline(device.createComputePipeline({layout, compute: {module, entryPoint: step.compute}}));
  pass.setBindGroup(0, group);
  pass.dispatchWorkgroups(1);
  pass.end();
}

// rg32float is float32x2 here.
function vertexAttribute({format, offset}, shaderLocation) {
  const [, channels, bits, encoding] = format.match(/(\D+)(\d+)(\D+)/);
  return {shaderLocation, offset, format: encoding + bits + (channels.length > 1 ? `x${channels.length}` : '')};
}

function createRenderPipeline(device, layout, module, step, colors, depth) {
  const component = {srcFactor: step.blend, dstFactor: 'zero'};
  const blend = step.blend ? {color: component, alpha: component} : undefined;
  const buffers = step.stride ? [{arrayStride: step.stride, attributes: step.attributes.map(vertexAttribute)}] : [];
  return device.createRenderPipeline({
    layout,
    vertex: {module, entryPoint: step.vertex, buffers},
    fragment: {module, entryPoint: step.fragment, targets: colors.map(({format}) => ({format, blend}))},
    primitive: {topology: step.topology},
    multisample: {count: (depth ?? colors[0]).samples},
    depthStencil: depth && {format: depth.format, depthWriteEnabled: true, depthCompare: 'less-equal'},
  });
}

function draw(device, encoder, module, resources, step) {
  const {layout, group} = bind(device, resources, step);
  const targets = step.targets.map((binding) => resources[binding]);
  const colors = targets.filter((target) => target.sampleType !== 'depth');
  const depth = targets.find((target) => target.sampleType === 'depth');
  const loadOp = (target) => (target.isDrawn ? 'load' : 'clear');
  const pass = encoder.beginRenderPass({
    colorAttachments: colors.map((color) => ({view: color.bound, loadOp: loadOp(color), storeOp: 'store'})),
    depthStencilAttachment:
      depth && {view: depth.bound, depthLoadOp: loadOp(depth), depthClearValue: 1, depthStoreOp: 'store'},
  });
  pass.setPipeline(createRenderPipeline(device, layout, module, step, colors, depth));
  pass.setBindGroup(0, group);
  if (step.stride) pass.setVertexBuffer(0, createBuffer(device, step.bytes, GPUBufferUsage.VERTEX));
  pass.setViewport(0, 0, targets[0].size[0], targets[0].size[1], ...step.depths);
  pass.draw(...step.counts);
  pass.end();
  for (const target of targets) target.isDrawn = true;
}

async function runJob(device, job) {
  const module = device.createShaderModule({code: job.source});
  const resources = job.resources.map((resource) => ({...resource, ...MAKERS[resource.kind](device, resource)}));
  const encoder = device.createCommandEncoder();
  for (const step of job.steps) (step.compute ? dispatch : draw)(device, encoder, module, resources, step);
  device.queue.submit([encoder.finish()]);
  return Promise.all(resources.map((resource) => resource.read?.() ?? []));
}

async function main() {
  const dawn = await import(url.pathToFileURL(require.resolve('webgpu')));
  Object.assign(globalThis, dawn.globals);
  // Kept reachable for as long as the device is in use.
  globalThis.gpu = dawn.create([]);
  const adapter = await gpu.requestAdapter();
  const {maxStorageTexturesPerShaderStage} = adapter.limits;
  const device = await adapter.requestDevice({
    requiredFeatures: [...adapter.features], requiredLimits: {maxStorageTexturesPerShaderStage},
  });

  for (const line of fs.readFileSync(0, 'utf8').trim().split('\n')) {
    device.pushErrorScope('validation');
    const answer = await runJob(device, JSON.parse(line)).catch((error) => error.message);
    const error = await device.popErrorScope();
    await new Promise((written) => process.stdout.write(JSON.stringify(error?.message ?? answer) + '\n', written));
  }
}

main().then(() => process.exit(0));
