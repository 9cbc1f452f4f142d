/** What a stored run says: its efficiencies, findings and warnings. */
package io.github.rankgauge.analysis;
