world.send(Memory.host().ints(1), 7, 0);
var closed = Memory.host().doubles(1);
closed.close();
world.allReduce(closed, Op.SUM);
world.allReduce(Memory.host().ints(1), Memory.host().floats(1), Op.SUM);
System.out.println("alive with " + world.allReduce(1, Op.SUM));
