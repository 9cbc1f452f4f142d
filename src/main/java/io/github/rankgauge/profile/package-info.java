/** Call-path profiles, and their statistics over ranks. */
package io.github.rankgauge.profile;
