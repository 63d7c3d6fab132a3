import type { Attachment } from '../../domain/model/events.ts';

/** The photo travels inside its event, so it has to be small. */
const MAX_PHOTO_SIDE_PIXELS = 640;
const PHOTO_QUALITY = 0.7;

export async function shrink(file: File): Promise<Attachment> {
  const image = await createImageBitmap(file).catch(() =>
    Promise.reject(new Error(`${file.name} is not an image that this browser can read.`)),
  );
  const scale = Math.min(1, MAX_PHOTO_SIDE_PIXELS / Math.max(image.width, image.height));
  const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This browser cannot scale the photo.');
  // JPEG has no transparency, and would make it black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return { url: canvas.toDataURL('image/jpeg', PHOTO_QUALITY), contentType: 'image/jpeg', name: file.name };
}
