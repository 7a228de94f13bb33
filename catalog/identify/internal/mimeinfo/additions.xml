<!-- What flows expect beyond Tika's table, which leaves the insides of a zip file to its parsers. -->
<mime-info>
  <mime-type type="application/flowfile-v3">
    <magic priority="70"><match value="NiFiFF3"/></magic>
  </mime-type>
  <mime-type type="application/flowfile-v1">
    <sub-class-of type="application/x-tar"/>
    <magic priority="61"><match value="flowfile.attributes"/></magic>
  </mime-type>
  <!-- Tika calls what GNU tar writes application/x-gtar. -->
  <mime-type type="application/x-tar">
    <magic priority="60"><match offset="257" value="ustar  \0"/></magic>
  </mime-type>
  <mime-type type="application/java-archive">
    <magic><match value="0x504b0304"><match offset="0:1024" value="META-INF/MANIFEST.MF"/></match></magic>
  </mime-type>
  <mime-type type="application/vnd.openxmlformats-officedocument.wordprocessingml.document">
    <magic priority="60"><match offset="30" value="[Content_Types].xml"><match offset="30:4096" value="word/_rels/document.xml.rels"/></match></magic>
  </mime-type>
  <mime-type type="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet">
    <magic priority="60"><match offset="30" value="[Content_Types].xml"><match offset="30:4096" value="xl/_rels/workbook.xml.rels"/></match></magic>
  </mime-type>
  <mime-type type="application/vnd.openxmlformats-officedocument.presentationml.presentation">
    <magic priority="60"><match offset="30" value="[Content_Types].xml"><match offset="30:4096" value="ppt/slides/_rels/slide"/></match></magic>
  </mime-type>
</mime-info>
