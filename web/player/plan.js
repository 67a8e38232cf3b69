// The format of a plan, which src/export/manifest.c writes. It is all that web/ knows of a scene.

/**
 * @typedef {object} Plan
 * @property {string} name
 * @property {boolean} isFlat its field is in two dimensions
 * @property {boolean} usesTime
 * @property {Frame} frame how it opens
 * @property {Parameter[]} parameters
 * @property {ShaderFacts | null} shader for a Shadertoy shader that is drawn as it is
 * @property {HeadsetFacts | null} headset if there is a pass of that name
 * @property {Record<string, Step[]>} passes
 * @property {ImagePlan[]} images
 * @property {Kernel[]} kernels
 * @property {string[]} texts pieces of GLSL, which kernels share
 * @property {UniformPlan} uniforms
 * @property {HostFunction[]} functions
 * @property {CameraFunction | null} cameraFunction
 * @property {number | null} field the function that gives the distance at a point
 * @property {string[]} blobs 32-bit words, in base 64
 * @property {number} fuel that each call of a function may burn
 */

/**
 * @typedef {object} Frame
 * @property {number} time
 * @property {string} pass
 * @property {"perspective" | "orthographic" | "panorama"} projection
 * @property {number} samples at rest
 * @property {number} tolerance in pixels
 * @property {number} hitAngle the least tolerance, in radians
 * @property {Camera} camera
 */

/**
 * @typedef {object} Camera as IsomarchCamera, in which a `far` or `focus` of 0 follows the eye
 * @property {number[]} eye
 * @property {number[]} target
 * @property {number[]} up
 * @property {number} fov
 * @property {number} far
 * @property {number} aperture
 * @property {number} focus
 * @property {number} shutter
 */

/**
 * @typedef {object} CameraFunction
 * @property {number} function
 * @property {number} viewpoint the blob of its arguments
 * @property {Partial<Record<keyof Camera, number>>} fields that it decides, each with its first output
 */

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {"float" | "int" | "bool"} type
 * @property {number[]} value
 * @property {number[] | null} range
 * @property {boolean} isColor
 */

/**
 * @typedef {object} ShaderFacts
 * @property {boolean} hasMemory its buffers feed back
 * @property {boolean} hasRays it is mainVR, and is seen through a camera
 * @property {number} keyboard an image, or 0
 * @property {number} cubeSide
 * @property {number} mostLevels of a mipmap
 */

/**
 * @typedef {object} HeadsetFacts
 * @property {number} foveation
 * @property {boolean} borrows the second eye may take colours from the first
 * @property {number} result the image that holds an eye's colours
 * @property {number} lender the image in which the second eye finds the first's
 */

/**
 * @typedef {object} Step runs a kernel for each pixel of an image
 * @property {"setUp" | "advance" | "sample" | "show"} stage once; for each frame; for each sample; for the screen
 * @property {number} kernel
 * @property {number} output
 * @property {number[]} sources by the numbers that the kernel loads from
 * @property {number} [tradesWith] an image that then changes places with the output
 */

/**
 * @typedef {object} ImagePlan
 * @property {"lattice" | "frame" | "quads" | "fixed"} extent
 * @property {number} channels
 * @property {number} level how many times it is halved
 * @property {number[]} [size] width, height and layers, the first two of which matter if it is fixed
 * @property {boolean} [isStrip] it has all the later levels beside it
 * @property {number} [texels] the blob that it starts with
 */

/**
 * @typedef {object} Kernel
 * @property {number[]} texts that join into what src/emit/glsl.h describes
 * @property {number} channels
 * @property {number} uniformCount
 * @property {number[]} loads
 * @property {number | null} table a blob
 * @property {Record<number, string>} loops the file and line of each site that burns fuel
 */

/** @typedef {Record<string, [slot: number, size: number, type: string]>} Slots */

/**
 * @typedef {object} UniformPlan
 * @property {number} words the blob of their first values
 * @property {Slots} renderer
 * @property {{slots: Slots, channels?: number[], isCube?: boolean}[]} programs the scene, or each pass
 * @property {[func: number, firstSlot: number][]} preludes that compute slots from other slots
 */

/**
 * @typedef {object} HostFunction IR, as in docs/ir.md
 * @property {[op: string, immediate: number, ...operands: number[]][]} instructions
 * @property {number[]} outputs
 */

/** @typedef {[width: number, height: number]} Size */

/** @param {string} text */
function decodeBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** @param {Plan} plan */
export function decodeBlobs(plan) {
  return plan.blobs.map((blob) => new Uint32Array(decodeBase64(blob).buffer));
}
