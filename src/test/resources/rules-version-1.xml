<?xml version="1.0" encoding="UTF-8"?>
<pami_tune format_version="1">
  <pami_environment/>
  <collective_selection>
    <version>0.1.0</version>
    <collectives>
      <collective collective_id="5" name="allgatherv_int">
        <algorithm id="0" name="bruck" source="library"/>
        <algorithm id="1" name="two_proc" source="rankgauge"/>
        <algorithm id="2" name="ring" source="rankgauge" segment_size="4096"/>
        <algorithm id="3" name="library" source="rankgauge"/>
      </collective>
      <collective collective_id="16" name="scan">
        <algorithm id="0" name="linear" source="library"/>
      </collective>
    </collectives>
    <geometries ppn="2">
      <geometry geometry_size="2">
        <coll coll_id="5">
          <message size_min="100" size_max="999" algorithms="0,1,2"/>
        </coll>
        <coll coll_id="16">
          <message size_min="0" size_max="8" algorithms="0"/>
        </coll>
      </geometry>
    </geometries>
    <geometries ppn="8">
      <geometry geometry_size="8">
        <coll coll_id="5">
          <message size_min="0" size_max="9223372036854775807" algorithms="3"/>
        </coll>
      </geometry>
    </geometries>
  </collective_selection>
</pami_tune>
