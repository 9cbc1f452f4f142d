/** What a machine can deliver: measured tables, and look-ups in them. */
package io.github.rankgauge.machine;
