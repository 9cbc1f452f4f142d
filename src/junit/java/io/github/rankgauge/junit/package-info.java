/** JUnit 5 tests on real ranks. This package is the artifact {@code rankgauge-junit}. */
package io.github.rankgauge.junit;
