/** How a job is set up, rank by rank, and what is wrong with that. */
package io.github.rankgauge.environment;
