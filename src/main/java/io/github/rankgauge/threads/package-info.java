/** Threads whose work and waiting are measured: a fork-join team, and marks for any others. */
package io.github.rankgauge.threads;
