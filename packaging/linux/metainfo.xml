<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>@ID@</id>
  <name>Wick</name>
  <summary>A live chart beside a chat</summary>
  <description>
    <p>
      Wick is a trading assistant. Right-click anything on the chart to hand its exact data to a language model,
      which reads market data through tools, draws on the chart and prepares orders for your approval.
    </p>
  </description>
  <launchable type="desktop-id">@ID@.desktop</launchable>
  <provides>
    <binary>wick</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@VERSION@" date="@DATE@"/>
  </releases>
</component>
