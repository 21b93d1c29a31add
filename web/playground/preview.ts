// Runs the shader through WebGPU, with its clock, its pointer and its sliders.
import type { Size } from './bindings.ts';
import { SLIDER_DEFAULT } from './constants.ts';
import { byId, coalesced, make, messageOf } from './dom.ts';
import { Scene } from './scene.ts';
import type { Runnable } from './service.ts';

const MAX_PIXEL_RATIO = 2;
/** After a longer wait, as in a hidden tab, the clock does not jump. */
const MAX_STEP_SECONDS = 0.25;
const NO_WEBGPU =
  'This browser offers no WebGPU, so the shader cannot run here.\nCompiling works all the same.';
const NOT_SECURE =
  'A browser offers WebGPU only over HTTPS or on localhost.\nCompiling works all the same.';

export class Preview {
  private readonly canvas = byId('canvas', HTMLCanvasElement);
  private readonly note = byId('preview-note', HTMLElement);
  private readonly play = byId('play', HTMLButtonElement);
  private readonly sliders = new Map<string, number>();
  private readonly prepare = coalesced(() => this.prepareScene());
  private readonly redraw = coalesced(() => this.drawFrame());
  private gpu?: { device: GPUDevice; context: GPUCanvasContext };
  private shader?: Runnable;
  private scene?: Scene;
  /** Why the shader is not that of the present source, if it is not. */
  private staleness?: { text: string; isAside: boolean };
  /** What there is to say of the shader itself. */
  private remark = '';
  private isPlaying = false;
  private time = 0;
  private frame = 0;
  private lastDrawn?: number;
  /** As fractions of the canvas. */
  private pointer: [number, number] = [0.5, 0.5];

  constructor() {
    this.setPlaying(!matchMedia('(prefers-reduced-motion: reduce)').matches);
    this.play.addEventListener('click', () => {
      this.setPlaying(!this.isPlaying);
    });
    byId('restart', HTMLElement).addEventListener('click', () => {
      this.time = 0;
      this.prepare();
    });
    this.canvas.addEventListener('pointermove', ({ offsetX, offsetY }) => {
      this.pointer = [offsetX / this.canvas.clientWidth, offsetY / this.canvas.clientHeight];
      this.redraw();
    });
    new ResizeObserver(this.prepare).observe(this.canvas);
  }

  /** Takes a shader, or why there is none. While the source has errors, the last one runs on. */
  show(shader: Runnable | string, hasErrors: boolean): void {
    if (typeof shader !== 'string') {
      this.staleness = undefined;
      const isNew = JSON.stringify(shader) !== JSON.stringify(this.shader);
      this.shader = shader;
      if (isNew) this.prepare();
    } else if (hasErrors && this.scene && this.shader) {
      this.staleness = { text: 'The last version that compiled', isAside: true };
    } else {
      this.staleness = { text: `There is no WGSL to run: ${shader}.`, isAside: false };
      this.shader = undefined;
      this.prepare();
    }
    this.showNote();
  }

  /** For another shader, and not a new version of this one. */
  startAfresh(): void {
    this.shader = undefined;
    this.time = 0;
    this.sliders.clear();
    byId('sliders', HTMLElement).replaceChildren();
  }

  private showNote(remark = this.remark): void {
    this.remark = remark;
    const text = this.staleness?.text ?? remark;
    if (this.note.textContent !== text) this.note.textContent = text;
    this.note.classList.toggle('aside', this.staleness?.isAside ?? false);
  }

  private setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.lastDrawn = undefined;
    this.play.textContent = isPlaying ? 'Pause' : 'Play';
    if (isPlaying) this.redraw();
  }

  private async connect(): Promise<Preview['gpu']> {
    const adapter = 'gpu' in navigator ? await navigator.gpu.requestAdapter() : null;
    const context = adapter && this.canvas.getContext('webgpu');
    if (!adapter || !context) return undefined;
    const requiredLimits: Record<string, number | undefined> = {};
    for (const name in adapter.limits)
      requiredLimits[name] = Reflect.get(adapter.limits, name) as number | undefined;
    const device = await adapter.requestDevice({
      requiredFeatures: [...adapter.features] as GPUFeatureName[],
      requiredLimits,
    });
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    void device.lost.then(() => {
      this.gpu = this.scene = undefined;
      this.showNote(
        'The GPU stopped, perhaps because the shader ran too long.\nEdit it, or press Restart.',
      );
    });
    return { device, context };
  }

  private wantedSize(): Size {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const scale = (length: number): number => Math.max(1, Math.round(length * ratio));
    return { width: scale(this.canvas.clientWidth), height: scale(this.canvas.clientHeight) };
  }

  private async prepareScene(): Promise<void> {
    const { shader } = this;
    let scene: Scene | undefined;
    let remark = '';
    try {
      this.gpu ??= await this.connect();
      if (!this.gpu) remark = isSecureContext ? NO_WEBGPU : NOT_SECURE;
      else if (shader)
        scene = await Scene.create(
          this.gpu.device,
          navigator.gpu.getPreferredCanvasFormat(),
          this.wantedSize(),
          shader,
        );
    } catch (error) {
      remark = `The preview cannot run this: ${messageOf(error)}`;
    }
    this.scene?.destroy();
    this.scene = scene;
    this.frame = 0;
    for (const id of ['play', 'restart']) byId(id, HTMLButtonElement).disabled = !this.gpu;
    this.showSliders(scene?.sliderNames ?? []);
    this.showNote(remark);
    this.redraw();
  }

  private showSliders(names: string[]): void {
    const holder = byId('sliders', HTMLElement);
    if (names.join() === [...holder.children].map((label) => label.textContent).join()) return;
    const labels = names.map((name) => {
      const input = Object.assign(make('input'), {
        type: 'range',
        min: '0',
        max: '1',
        step: '0.01',
      });
      input.valueAsNumber = this.sliders.get(name) ?? SLIDER_DEFAULT;
      input.addEventListener('input', () => {
        this.sliders.set(name, input.valueAsNumber);
        this.redraw();
      });
      return make('label', name, input);
    });
    holder.replaceChildren(...labels);
  }

  // A frame waits for the last, so that a slow shader builds up no queue.
  private async drawFrame(): Promise<void> {
    const now = await new Promise<number>(requestAnimationFrame);
    const { gpu, scene, canvas } = this;
    if (!gpu || !scene) return;
    if (this.isPlaying) {
      this.time += Math.min((now - (this.lastDrawn ?? now)) / 1000, MAX_STEP_SECONDS);
      this.lastDrawn = now;
    }
    const { width, height } = scene.size;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, scene.size);
    const mouse = [this.pointer[0] * width, this.pointer[1] * height];
    scene.run(
      gpu.context,
      { time: [this.time], frame: [this.frame], resolution: [width, height], mouse },
      this.sliders,
    );
    if (this.isPlaying) this.frame++;
    if (!scene.draws) {
      const results = await scene.readResults();
      if (scene === this.scene) this.showNote(results);
      return;
    }
    await gpu.device.queue.onSubmittedWorkDone();
    if (this.isPlaying) this.redraw();
  }
}
