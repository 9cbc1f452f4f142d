/**
 * The two superclasses that MPJ Express has here. Many programs import this package and use nothing
 * of it.
 */
package mpjdev;
