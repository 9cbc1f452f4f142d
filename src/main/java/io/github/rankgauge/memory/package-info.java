/** Buffers, off the heap or over arrays. */
package io.github.rankgauge.memory;
