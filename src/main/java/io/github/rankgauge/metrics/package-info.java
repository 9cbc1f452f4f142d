/** The POP efficiency models. Pure Java: measurements in, efficiencies out. */
package io.github.rankgauge.metrics;
