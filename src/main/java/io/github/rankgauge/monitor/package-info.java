/** Regions, and their metrics over ranks. */
package io.github.rankgauge.monitor;
