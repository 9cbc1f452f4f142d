/** As much of MPJ Express's buffers as {@code Pack} and {@code Unpack} need. */
package mpjbuf;
