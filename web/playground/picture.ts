// The picture that a shader's textures hold.

const SIZE = 512;
const SQUARES = 8;

export function makePicture(device: GPUDevice): GPUTexture {
  const pen = new OffscreenCanvas(SIZE, SIZE).getContext('2d', { willReadFrequently: true });
  if (!pen) throw new Error('the browser has no 2D canvas');
  const side = SIZE / SQUARES;
  for (let y = 0; y < SQUARES; y++) {
    for (let x = 0; x < SQUARES; x++) {
      const hue = 200 + (200 * (x + y)) / (2 * SQUARES - 2);
      const isOdd = (x + y) % 2 === 1;
      pen.fillStyle = `hsl(${hue} 60% ${isOdd ? 34 : 52}%)`;
      pen.fillRect(x * side, y * side, side, side);
      pen.fillStyle = `hsl(${hue} 80% ${isOdd ? 62 : 86}%)`;
      pen.beginPath();
      pen.arc((x + 0.5) * side, (y + 0.5) * side, side * (isOdd ? 0.12 : 0.3), 0, 2 * Math.PI);
      pen.fill();
    }
  }
  const size = [SIZE, SIZE];
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size, format: 'rgba8unorm', usage });
  device.queue.writeTexture(
    { texture },
    pen.getImageData(0, 0, SIZE, SIZE).data,
    { bytesPerRow: 4 * SIZE },
    size,
  );
  return texture;
}
