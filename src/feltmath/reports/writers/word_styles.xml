<?xml version="1.0" encoding="UTF-8"?>
<!-- The styles of the Word file, and the numbering of its headings and lists. Sizes are in half points. -->
<look xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:styles>
    <w:docDefaults>
      <w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="21"/></w:rPr></w:rPrDefault>
      <w:pPrDefault><w:pPr><w:widowControl/><w:spacing w:after="120"/></w:pPr></w:pPrDefault>
    </w:docDefaults>
    <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
      <w:name w:val="Normal"/><w:qFormat/>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Title">
      <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:spacing w:before="0" w:after="360"/></w:pPr>
      <w:rPr><w:b/><w:color w:val="17603F"/><w:sz w:val="56"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Subtitle">
      <w:name w:val="Subtitle"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:spacing w:before="0" w:after="60"/></w:pPr>
      <w:rPr><w:caps/><w:color w:val="555555"/><w:sz w:val="24"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Heading1">
      <w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
      <w:pPr><w:keepNext/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr><w:spacing w:before="360" w:after="120"/><w:outlineLvl w:val="0"/></w:pPr>
      <w:rPr><w:b/><w:color w:val="17603F"/><w:sz w:val="30"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="UnnumberedHeading">
      <w:name w:val="Unnumbered Heading"/><w:basedOn w:val="Heading1"/><w:next w:val="Normal"/><w:qFormat/>
      <w:pPr><w:numPr><w:numId w:val="0"/></w:numPr><w:ind w:left="0" w:firstLine="0"/><w:outlineLvl w:val="0"/></w:pPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Logo">
      <w:name w:val="Logo"/><w:basedOn w:val="Normal"/>
      <w:pPr><w:spacing w:before="0" w:after="0"/><w:jc w:val="right"/></w:pPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Heading2">
      <w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
      <w:pPr><w:keepNext/><w:numPr><w:ilvl w:val="1"/><w:numId w:val="1"/></w:numPr><w:spacing w:before="280" w:after="100"/><w:outlineLvl w:val="1"/></w:pPr>
      <w:rPr><w:b/><w:color w:val="17603F"/><w:sz w:val="25"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Heading3">
      <w:name w:val="heading 3"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
      <w:pPr><w:keepNext/><w:spacing w:before="220" w:after="80"/><w:outlineLvl w:val="2"/></w:pPr>
      <w:rPr><w:b/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="ListBullet">
      <w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="2"/></w:numPr><w:spacing w:before="0" w:after="60"/></w:pPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Header">
      <w:name w:val="header"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:spacing w:before="0" w:after="0"/></w:pPr>
      <w:rPr><w:color w:val="555555"/><w:sz w:val="17"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Footer">
      <w:name w:val="footer"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:spacing w:before="0" w:after="0"/></w:pPr>
      <w:rPr><w:color w:val="555555"/><w:sz w:val="17"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:styleId="Caption">
      <w:name w:val="caption"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:jc w:val="center"/></w:pPr>
      <w:rPr><w:color w:val="555555"/><w:sz w:val="18"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="Figure">
      <w:name w:val="Figure"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:keepNext/></w:pPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="Formula">
      <w:name w:val="Formula"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:ind w:left="360"/></w:pPr>
      <w:rPr><w:i/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="Note">
      <w:name w:val="Note"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:rPr><w:color w:val="555555"/><w:sz w:val="18"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="Warning">
      <w:name w:val="Warning"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="6" w:color="A8402F"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="FBF1EE"/></w:pPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="Code">
      <w:name w:val="Code"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:shd w:val="clear" w:color="auto" w:fill="F3F5F3"/></w:pPr>
      <w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:sz w:val="18"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="AfterTable">
      <w:name w:val="After Table"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:spacing w:before="0" w:after="0"/></w:pPr>
      <w:rPr><w:sz w:val="12"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="TableText">
      <w:name w:val="Table Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
      <w:pPr><w:spacing w:before="30" w:after="30"/></w:pPr>
      <w:rPr><w:sz w:val="18"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="TableFigure">
      <w:name w:val="Table Figure"/><w:basedOn w:val="TableText"/><w:qFormat/>
      <w:pPr><w:jc w:val="right"/></w:pPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="SmallText">
      <w:name w:val="Small Table Text"/><w:basedOn w:val="TableText"/><w:qFormat/>
      <w:rPr><w:sz w:val="15"/></w:rPr>
    </w:style>
    <w:style w:type="paragraph" w:customStyle="1" w:styleId="SmallFigure">
      <w:name w:val="Small Table Figure"/><w:basedOn w:val="SmallText"/><w:qFormat/>
      <w:pPr><w:jc w:val="right"/></w:pPr>
    </w:style>
    <w:style w:type="table" w:customStyle="1" w:styleId="SheetTable">
      <w:name w:val="Sheet Table"/>
      <w:tblPr>
        <w:tblBorders>
          <w:top w:val="single" w:sz="6" w:space="0" w:color="17603F"/>
          <w:bottom w:val="single" w:sz="6" w:space="0" w:color="17603F"/>
          <w:insideH w:val="single" w:sz="2" w:space="0" w:color="D5DAD5"/>
        </w:tblBorders>
        <w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar>
      </w:tblPr>
      <w:tblStylePr w:type="firstRow">
        <w:rPr><w:b/></w:rPr>
        <w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="E9F0EB"/></w:tcPr>
      </w:tblStylePr>
      <w:tblStylePr w:type="lastRow">
        <w:rPr><w:b/></w:rPr>
        <w:tcPr><w:tcBorders><w:top w:val="single" w:sz="6" w:space="0" w:color="17603F"/></w:tcBorders></w:tcPr>
      </w:tblStylePr>
    </w:style>
  </w:styles>
  <w:numbering>
    <w:abstractNum w:abstractNumId="1">
      <w:multiLevelType w:val="multilevel"/>
      <w:lvl w:ilvl="0">
        <w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="Heading1"/><w:lvlText w:val="%1"/>
        <w:pPr><w:ind w:left="480" w:hanging="480"/></w:pPr>
      </w:lvl>
      <w:lvl w:ilvl="1">
        <w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="Heading2"/><w:lvlText w:val="%1.%2"/>
        <w:pPr><w:ind w:left="560" w:hanging="560"/></w:pPr>
      </w:lvl>
    </w:abstractNum>
    <w:abstractNum w:abstractNumId="2">
      <w:lvl w:ilvl="0">
        <w:start w:val="1"/><w:numFmt w:val="bullet"/><w:pStyle w:val="ListBullet"/><w:lvlText w:val="•"/>
        <w:pPr><w:ind w:left="360" w:hanging="240"/></w:pPr>
      </w:lvl>
    </w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>
  </w:numbering>
</look>
