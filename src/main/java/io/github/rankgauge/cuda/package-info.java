/**
 * NVIDIA GPUs: devices, their memory, streams, events and kernels. It needs JavaCPP's CUDA preset.
 */
package io.github.rankgauge.cuda;
